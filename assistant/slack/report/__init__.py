"""What staff learn from the questions that the bot was asked."""
