"""From the outbox to the platform: in order (`delivery`), part by part (`posting`), inside its limits (`pacing`).

Beside that, `indicators` shows that an answer is on its way.
"""
