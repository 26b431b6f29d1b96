"""Neural networks"""
