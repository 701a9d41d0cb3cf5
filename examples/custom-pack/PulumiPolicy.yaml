runtime: go
description: Plumbline's policies and the organisation's own.
