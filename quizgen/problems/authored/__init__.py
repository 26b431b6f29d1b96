"""Your own questions"""
