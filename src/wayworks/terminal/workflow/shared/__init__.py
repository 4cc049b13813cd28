"""What the commands share. `inputs` opens the files, `preparation` makes a `Study`, and `runs` runs it."""
