"""The exercises, a module for each lesson. Each lists its own as EXERCISES."""
