FROM python:3.11-slim
RUN useradd --create-home paragate && install --directory --owner paragate /data
USER paragate
WORKDIR /home/paragate/app
COPY --chown=paragate . .
# The pinned packages, with PyTorch for the CPU, and the models: a container starts offline.
RUN PIP_NO_CACHE_DIR=1 python scripts/run.py setup && .venv/bin/python scripts/fetch_models.py
ENV PATH=/home/paragate/app/.venv/bin:$PATH PARAGATE_HOST=0.0.0.0
ENV PARAGATE_DATABASE=sqlite:////data/paragate.db
VOLUME /data
EXPOSE 8080
CMD ["paragate", "serve"]
