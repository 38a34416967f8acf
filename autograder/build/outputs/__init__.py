"""What `build` writes: the handout and the Gradescope zip."""
