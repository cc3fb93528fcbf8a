# Add to .gitlab-ci.yml. A merge request label `aunx-waive:ID` waives that item in the next pipeline.
gate:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"  # the base must be in the clone
  before_script:
    - pip install -e . pytest pytest-aunx
  script:
    - |
      options=()
      IFS=, read -ra labels <<< "${CI_MERGE_REQUEST_LABELS:-}"
      for label in "${labels[@]}"; do
        if [[ "$label" == aunx-waive:?* ]]; then options+=("--waive=${label#aunx-waive:}"); fi
      done
      aunx gate --junit gate.xml "${options[@]}"
  artifacts:
    when: always
    reports:
      junit: gate.xml
