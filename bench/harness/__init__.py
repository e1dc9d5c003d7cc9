"""Generates the inputs, starts each library on each workload, checks the values and reports."""
