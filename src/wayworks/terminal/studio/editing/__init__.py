"""Forms for a project's files. A form sends its edits, and they are made to the file's own text."""
