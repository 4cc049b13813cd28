"""What the parts share: readers, result folders, the report page and parallel runs."""
