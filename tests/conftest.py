"""This file puts tests/ on sys.path, so that every test folder can import the shared helpers."""
