load_from:
  - python_module:
      module_name: placebench.launcher
      attribute: definitions
      location_name: placebench
