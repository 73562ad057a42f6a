"""Tables and sentences that summarize a ranking."""
