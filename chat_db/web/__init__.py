"""The pages that `chat-db serve` shows. The serving process only ever reads the database; jobs write it."""
