"""Benchmarks. Run each as ``python -m nerkit_tools.benchmarks.NAME``."""
