"""Patterns, evidence, reputation and policy: no database, network, clock or model."""
