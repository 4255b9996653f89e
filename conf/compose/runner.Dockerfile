# The runner of docker-compose.yml: what ./blindsum needs to build itself, with Open MPI.
FROM debian:12
RUN apt-get update \
  && apt-get install -y --no-install-recommends openjdk-17-jdk-headless maven openmpi-bin \
    gcc libc6-dev libgmp10 \
  && rm -rf /var/lib/apt/lists/*
