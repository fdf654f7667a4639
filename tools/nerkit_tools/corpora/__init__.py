"""Jobs on corpus files: convert, score, tag, download."""
