"""The compiled solver of one node's regression.

Each module builds on those before it: `patterns`, `likelihood`, `matrices`, `iterate`, `hessian`,
`newton`, `path`, `choice`.
"""
