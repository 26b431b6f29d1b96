"""Convolutional networks"""
