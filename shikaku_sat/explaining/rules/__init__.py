"""The ladder's rules, one file each. A rule's `find` gives its next deduction, or None."""
