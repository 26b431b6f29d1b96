"""Trees"""
