"""What the commands share: how they read their input, and show and write what they make."""
