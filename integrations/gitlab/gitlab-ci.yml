# For .gitlab-ci.yml. The job's image has sabot, and what your tests need.
sabot:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  cache:
    key: sabot-$CI_COMMIT_REF_SLUG
    paths: [.sabot/sabot.db*]
    when: always
  script:
    - sabot run --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --fail-under 0.8
  artifacts:
    when: always
    expose_as: Mutation report
    paths: [.sabot/reports/report.html]
