"""Long proofs: their jobs, their tree, their checkpoints, their files and the check of those."""
