# Build it from the top of the checkout: docker build -f deploy/Dockerfile -t shikaku-sat .
ARG BASE=python:3.13-slim

# The compiler is needed only here, for the fast core.
FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
WORKDIR /source
COPY pyproject.toml setup.py constraints.txt README.md ./
COPY shikaku_sat shikaku_sat
RUN python3 -m venv /opt/shikaku-sat && /opt/shikaku-sat/bin/pip install --no-cache-dir -c constraints.txt '.[service]'

FROM ${BASE}
COPY --from=build /opt/shikaku-sat /opt/shikaku-sat
RUN useradd --uid 10001 --create-home shikaku
USER 10001
# A container must listen on all of its addresses. The server then refuses to start without SHIKAKU_SAT_TOKEN.
ENV PATH=/opt/shikaku-sat/bin:$PATH SHIKAKU_SAT_HOST=0.0.0.0 SHIKAKU_SAT_PORT=8000
EXPOSE 8000
# Unlike urllib, http.client does not go through the proxy that the environment may name.
HEALTHCHECK CMD ["python3", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['SHIKAKU_SAT_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["shikaku-sat"]
CMD ["serve"]
