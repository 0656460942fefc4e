"""Widgets that draw what they are given and know no statistics."""
