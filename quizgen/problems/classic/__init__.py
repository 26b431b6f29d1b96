"""Classic methods"""
