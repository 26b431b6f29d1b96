"""GANs"""
