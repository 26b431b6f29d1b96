"""Concepts"""
