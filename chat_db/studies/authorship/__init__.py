"""All that chat-db knows of authorship, for `verify`, `seams` and `classify`.

`texts` and `scans` count a question's texts in SQL. From there on they are arrays: `style` weighs two of them, and
`seams` searches one. Both work from a `Model`, which `training` learns and the caller passes in. `judge`, `verdicts`
and `stretches` give the answers their names and their rows.
"""
