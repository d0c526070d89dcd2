"""The dashboard. To add a page, write a module with a `section` and name it in mount.py."""
