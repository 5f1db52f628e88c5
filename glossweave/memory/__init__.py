"""What a chunk sees besides itself: neighbours, similar passages, summaries and imported pairs."""
