"""The event loop's side of the workers that decode and track: their life cycle, their load, and admission."""
