//! The list of tests.

#[doc(hidden)]
#[macro_export]
macro_rules! __tests {
    (globals: [$present:tt]) => {
        $crate::__tests! {
            contract: [globals_lists_what_the_game_has_set, a_global_is_inserted_modified_and_removed],
            behaviour: [
                globals_are_saved_with_their_references,
                a_quickload_sets_a_global_and_a_spawn_leaves_it,
                a_patch_changes_a_global
            ]
        }
    };
    (globals: []) => {
        $crate::__tests! { contract: [access_refuses_globals], behaviour: [globals_are_kept_unread] }
    };
    (contract: [$($contract:ident),*], behaviour: [$($behaviour:ident),*]) => {
        $crate::__module! {
            contract:
                $($contract,)*
                types_lists_a_type_that_has_no_codec_or_says_that_it_cannot,
                get_shows_what_the_game_has_inserted,
                get_all_is_get_for_each_holder_in_turn,
                modify_lends_the_component_itself,
                insert_adds_or_replaces_one_component,
                remove_takes_one_component_off,
                types_lists_each_holder_once,
                is_part_covers_what_set_stores_and_no_component,
                bits_tell_entities_apart_and_lead_back,
                indices_are_small_and_unique,
                contains_is_false_for_a_made_up_handle_with_any_index,
                contains_is_false_for_an_index_that_was_never_used,
                a_placeholder_has_bits_and_is_not_alive,
                entities_lists_each_living_entity_once,
                spawn_makes_an_entity_that_has_nothing,
                despawn_ends_an_entity_and_spares_those_beside_and_above,
                clear_leaves_an_entity_that_has_nothing,
                a_call_for_an_entity_that_is_gone_does_nothing,
                set_changes_the_name,
                set_changes_the_transform,
                set_changes_the_parent,
                set_stores_kept_data,
                set_shows_the_id_or_ignores_it,
                set_takes_the_transient_mark_away,
                siblings_keep_an_order_or_have_none,
                memory_is_stored_apart_from_the_entities,
                fill_writes_new_entities,
                fill_takes_from_an_old_entity_what_it_is_not_given,
                context_keeps_what_it_is_given,
                a_plain_host_has_nothing_queued_or_out_of_reach,
        }
        $crate::__module! {
            behaviour:
                $($behaviour,)*
                a_patch_and_its_undo_keep_entities_and_run_time_state,
                undoing_a_removal_revives_the_references_to_the_node,
                a_patch_reorders_siblings,
                a_refused_patch_changes_nothing,
                an_edit_reaches_entities_that_were_never_saved,
                an_edit_sets_a_snapshot_field,
                an_edit_that_changes_nothing_moves_nothing,
                an_edit_of_a_member_is_saved_as_an_override,
                references_follow_a_selection_into_its_new_prefab,
                a_pasted_instance_gets_an_override_that_is_applied_to_its_prefab,
                a_relinked_instance_keeps_its_overrides_and_its_referrers,
                a_reference_into_a_placeholder_comes_alive_with_its_instance,
                edits_of_members_outlast_unloading_and_saving,
                a_file_that_is_spawned_twice_has_two_instances,
                each_spawn_of_a_prefab_has_its_own_ids_and_references,
                a_quickload_undoes_every_edit_and_keeps_the_entities,
                a_parent_and_its_child_can_trade_places,
                a_failed_load_changes_nothing,
                a_quickload_takes_back_a_saved_entity_that_became_transient,
                a_quickload_leaves_a_transient_preview_that_has_its_ids,
                references_are_mapped_at_any_depth,
                a_reference_to_any_id_passes_through_a_scene,
                a_dangling_reference_is_dead_and_is_saved_as_it_was_read,
                a_despawned_target_is_not_taken_for_the_heir_of_its_index,
                a_placeholder_is_loaded_as_itself,
                a_reference_to_a_transient_entity_is_reported_and_outlasts_a_quickload,
                a_reload_changes_only_what_the_file_changed,
                a_reload_follows_a_prefab,
                a_failed_reload_changes_nothing_and_the_next_catches_up,
                both_formats_bring_a_world_back,
                ids_last_from_save_to_save_and_into_another_world,
                nodes_are_saved_in_the_order_of_their_file,
                unknown_data_outlasts_an_edit,
                a_type_that_the_registry_lacks_is_refused_unless_it_is_skipped,
                what_is_transient_is_left_out_without_a_warning,
                a_marked_part_is_saved_and_replaced_alone,
                saving_changes_no_order_and_no_entity,
                a_snapshot_resumes_the_order_of_queries,
                a_snapshot_of_many_entities_resumes_their_order,
                a_quickload_of_a_snapshot_puts_the_components_back_in_order,
                a_snapshot_resumes_state_and_what_was_streamed_in,
        }
        $crate::__model_tests!(quick_on_world, long_on_world);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __module {
    ($module:ident: $($test:ident,)*) => {
        mod $module {$(
            #[test]
            fn $test() {
                $crate::__private::$module::$test::<super::ConformanceSubject>();
            }
        )*}
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __model_tests {
    ($quick:ident, $long:ident) => {
        mod model {
            #[test]
            fn quick() {
                $crate::__private::model::$quick::<super::ConformanceSubject>();
            }

            #[test]
            #[ignore = "runs for ten minutes"]
            fn long() {
                $crate::__private::model::$long::<super::ConformanceSubject>();
            }
        }
    };
}

/// The compiler takes a public function that is not listed for one that is used.
#[test]
fn every_test_is_listed() {
    let (list, mut count) = (include_str!("list.rs"), 0);
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let folders = ["contract", "behaviour"].map(|name| source.join(name).read_dir().unwrap());
    for file in folders.into_iter().flatten() {
        let code = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let tests = code.lines().filter(|line| line.ends_with(">() {"));
        for test in tests.filter_map(|line| line.strip_prefix("pub fn ")?.split('<').next()) {
            assert!(list.contains(test), "`{test}` never runs");
            count += 1;
        }
    }
    assert_ne!(count, 0);
}
