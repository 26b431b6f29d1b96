"""Evaluating models"""
