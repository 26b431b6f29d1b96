"""Preparing data and softmax"""
