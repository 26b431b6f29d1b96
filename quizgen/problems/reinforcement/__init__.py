"""Reinforcement learning"""
