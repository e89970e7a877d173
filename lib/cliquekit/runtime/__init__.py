"""The machinery for kernels: compiling, bit and vector operations, workers, and the limits on a job."""
