"""What an output folder remembers: graded work and people's marks, in one SQLite file. The rest follows from it.

Every later release must open it. So the structs kept here, `Result` among them, only ever gain fields with defaults.
"""
