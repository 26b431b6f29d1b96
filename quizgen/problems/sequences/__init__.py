"""Sequence models"""
