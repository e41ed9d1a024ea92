"""Reading someone's answer."""
