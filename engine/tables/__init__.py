"""What a build computes from the vectors and stores: one module a stage, with its writer and reader."""
