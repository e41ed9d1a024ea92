"""What a bench stores and reads: its instances, the lines of its runs, their verdicts, and manifests."""
