"""The ladder's rules, one file each."""
