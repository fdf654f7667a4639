"""From a contest folder to the zip that is uploaded."""
