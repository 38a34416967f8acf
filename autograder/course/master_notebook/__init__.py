"""An Otter or nbgrader master notebook as an assignment's source: `read` gives one model, and `convert` the files."""
