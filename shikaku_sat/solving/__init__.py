"""The jobs that join formats, deduction, encoders and backends."""
