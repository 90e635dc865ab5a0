# An Indexed Job. The image has sabot, and the project in /project with what its tests need.
# Afterwards, where the volume is mounted: sabot merge /results/shard-*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: sabot
spec:
  completionMode: Indexed
  completions: 4 # as many as SHARDS
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sabot
          image: your-project-with-sabot
          workingDir: /project
          env:
            - { name: SHARDS, value: "4" }
            - { name: RESULTS, value: /results }
          command:
            - sh
            - -ec
            # The index counts from 0, and shards from 1.
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              sabot run --shard "$shard/$SHARDS" --fail-under 0 --report none --format json > "$RESULTS/shard-$shard.json"
          resources:
            limits: { cpu: "2", memory: 4Gi }
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim: { claimName: sabot-results } # ReadWriteMany
