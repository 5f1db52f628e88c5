"""What earlier runs and people left: the lock file, reading edits back, and choosing what a run keeps.

`plan.plan` is the way in, for files and strings alike. docs/architecture.md describes the algorithm.
"""
