"""Optimization"""
